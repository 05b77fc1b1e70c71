#include "textflag.h"

// func spawn(flags uintptr, pidFile *int32, steps *step, failure *uintptr) int
TEXT ·spawn(SB), NOSPLIT|NOFRAME, $0-40
	MOVD flags+0(FP), R0
	MOVD ZR, R1
	MOVD pidFile+8(FP), R2
	MOVD ZR, R3
	MOVD ZR, R4
	MOVD steps+16(FP), R9
	MOVD failure+24(FP), R10
	MOVD $220, R8 // clone
	SVC
	CBZ  R0, next
	MOVD R0, ret+32(FP)
	RET

next:
	MOVD 0(R9), R8
	MOVD 8(R9), R0
	MOVD 16(R9), R1
	MOVD 24(R9), R2
	MOVD 32(R9), R3
	MOVD 40(R9), R11
	ADD  $48, R9
	SVC
	CMP  $0, R0
	BLT  failed
	CBZ  R11, next
	CMP  R11, R0
	BEQ  next
	B    exit

failed:
	NEG  R0, R0
	MOVD R0, (R10)

exit:
	MOVD $127, R0
	MOVD $93, R8 // exit
	SVC
	B    exit
