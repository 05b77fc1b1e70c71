#include "textflag.h"

// func spawn(flags uintptr, pidFile *int32, steps *step, failure *uintptr) int
TEXT ·spawn(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ flags+0(FP), DI
	XORQ SI, SI
	MOVQ pidFile+8(FP), DX
	XORQ R10, R10
	XORQ R8, R8
	MOVQ steps+16(FP), BX
	MOVQ failure+24(FP), R12
	MOVQ $56, AX // clone
	SYSCALL
	CMPQ AX, $0
	JEQ  next
	MOVQ AX, ret+32(FP)
	RET

next:
	MOVQ 0(BX), AX
	MOVQ 8(BX), DI
	MOVQ 16(BX), SI
	MOVQ 24(BX), DX
	MOVQ 32(BX), R10
	MOVQ 40(BX), R13
	ADDQ $48, BX
	SYSCALL
	CMPQ AX, $0
	JLT  failed
	CMPQ R13, $0
	JEQ  next
	CMPQ R13, AX
	JEQ  next
	JMP  exit

failed:
	NEGQ AX
	MOVQ AX, (R12)

exit:
	MOVQ $127, DI
	MOVQ $60, AX // exit
	SYSCALL
	JMP  exit
