#include "go_asm.h"
#include "textflag.h"

// For each of 32 rows, which byte of a column's word holds it, and which bit of that byte.
DATA rowByte<>+0(SB)/8, $0x0000000000000000
DATA rowByte<>+8(SB)/8, $0x0101010101010101
DATA rowByte<>+16(SB)/8, $0x0202020202020202
DATA rowByte<>+24(SB)/8, $0x0303030303030303
GLOBL rowByte<>(SB), RODATA|NOPTR, $32

DATA rowBit<>+0(SB)/8, $0x8040201008040201
GLOBL rowBit<>(SB), RODATA|NOPTR, $8

DATA laneNumber<>+0(SB)/8, $0x0706050403020100
DATA laneNumber<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL laneNumber<>(SB), RODATA|NOPTR, $16

// A drop costs noLines, plus its holes, less 52 for each line, which outweighs the most holes that a piece can make: 51.
// So a byte holds the cost, with 255 left for a drop that does not fit. Four lines, which come with no hole, cost 0.
#define noLines 203

DATA lineWorth<>+0(SB)/8, $0x000000d09c683400
GLOBL lineWorth<>(SB), RODATA|NOPTR, $16

#define EACH_BYTE(value, x) \
	MOVL         $(value), AX \
	VMOVD        AX, x        \
	VPBROADCASTB x, x

// COUNT adds a column's blocks to the rows in Y0.
#define COUNT(col) \
	VPBROADCASTD (4*col)(SI), Y8 \
	VPSHUFB      Y9, Y8, Y8      \
	VPAND        Y10, Y8, Y8     \
	VPCMPEQB     Y10, Y8, Y8     \
	VPSUBB       Y8, Y0, Y0

// STOP gives the row at which one column of the shape would stop it, and raises X8 to that.
#define STOP(i, tops, row) \
	VPBROADCASTB (profile_bottoms+i)(BX), row \
	VPSUBB       row, tops, row               \
	VPMAXSB      row, X8, X8

// GAP turns what STOP gave into the empty cells under that column of the shape.
#define GAP(i, row) \
	VPBROADCASTB (profile_within+i)(BX), X13 \
	VPSUBB       row, X8, row                \
	VPAND        X13, row, row

// LINE adds one to the rows in Y10 from which a row of the shape would be complete.
#define LINE(i, blocks) \
	VPBROADCASTB (profile_lacks+i)(BX), Y11 \
	VPCMPEQB     blocks, Y11, Y11           \
	VPSUBB       Y11, Y10, Y10

// func dropAVX2(all *drops, field *tetromino.Field, shapes *[4]profile) (best uint64)
TEXT ·dropAVX2(SB), NOSPLIT, $64-32
	MOVQ all+0(FP), DI
	MOVQ field+8(FP), SI
	MOVQ shapes+16(FP), BX

	// Y0 to Y3: for each row, the blocks in it and in the three above.
	VMOVDQU      rowByte<>(SB), Y9
	VPBROADCASTQ rowBit<>(SB), Y10
	VPXOR        Y0, Y0, Y0
	COUNT(0)
	COUNT(1)
	COUNT(2)
	COUNT(3)
	COUNT(4)
	COUNT(5)
	COUNT(6)
	COUNT(7)
	COUNT(8)
	COUNT(9)
	VEXTRACTI128 $1, Y0, X8
	VPALIGNR     $1, Y0, Y8, Y1
	VPALIGNR     $2, Y0, Y8, Y2
	VPALIGNR     $3, Y0, Y8, Y3

	// X4 to X7: for each column, its height and those of the next three. As a float, a column has its height plus 126 for an exponent.
	VCVTDQ2PS    (SI), Y4
	VMOVQ        32(SI), X6
	VCVTDQ2PS    X6, X6
	VPSRLD       $23, Y4, Y4
	VPSRLD       $23, X6, X6
	VEXTRACTI128 $1, Y4, X5
	VPACKUSDW    X5, X4, X4
	VPACKUSDW    X6, X6, X6
	VPACKUSWB    X6, X4, X4
	EACH_BYTE(126, X8)
	VPSUBUSB     X8, X4, X4
	VPSRLDQ      $1, X4, X5
	VPSRLDQ      $2, X4, X6
	VPSRLDQ      $3, X4, X7

	EACH_BYTE(254, X14) // the least cost in each lane, which never gets to that of a drop that does not fit
	XORL CX, CX

shape:
	VPXOR   X8, X8, X8
	STOP(0, X4, X9)
	STOP(1, X5, X10)
	STOP(2, X6, X11)
	STOP(3, X7, X12)
	VMOVDQU X8, drops_rows(DI)(CX*1)

	GAP(0, X9)
	GAP(1, X10)
	GAP(2, X11)
	GAP(3, X12)
	VPADDB  X10, X9, X9
	VPADDB  X12, X11, X11
	VPADDB  X11, X9, X9
	VMOVDQU X9, drops_holes(DI)(CX*1)

	// The lines depend only on the row, so each column looks them up: in the first sixteen rows, and in the rest.
	VPXOR        Y10, Y10, Y10
	LINE(0, Y0)
	LINE(1, Y1)
	LINE(2, Y2)
	LINE(3, Y3)
	EACH_BYTE(0x70, X13)
	VPADDB       X13, X8, X11
	VPSHUFB      X11, X10, X11
	EACH_BYTE(16, X13)
	VPSUBB       X13, X8, X12
	VEXTRACTI128 $1, Y10, X10
	VPSHUFB      X12, X10, X10
	VPOR         X11, X10, X10
	VMOVDQU      X10, drops_lines(DI)(CX*1)

	VMOVDQU      lineWorth<>(SB), X11
	VPSHUFB      X10, X11, X10
	EACH_BYTE(noLines, X13)
	VPADDB       X13, X9, X9
	VPSUBUSB     X10, X9, X9
	VPBROADCASTB profile_rows(BX), X10
	VPCMPGTB     X8, X10, X10
	VPBROADCASTB profile_cols(BX), X11
	VPCMPGTB     laneNumber<>(SB), X11, X11
	VPAND        X11, X10, X10
	VPXOR        X11, X11, X11
	VPCMPEQB     X11, X10, X10
	VPOR         X10, X9, X9
	VMOVDQU      X9, (SP)(CX*1)
	VPMINUB      X9, X14, X14

	ADDQ $profile__size, BX
	ADDQ $const_vectorLanes, CX
	CMPQ CX, $(4*const_vectorLanes)
	JB   shape

	VPSRLW       $8, X14, X8
	VPMINUB      X8, X14, X14
	VPHMINPOSUW  X14, X14
	VPBROADCASTB X14, Y14
	VPCMPEQB     0(SP), Y14, Y0
	VPCMPEQB     32(SP), Y14, Y1
	VPMOVMSKB    Y0, AX
	VPMOVMSKB    Y1, DX
	VZEROUPPER
	SHLQ         $32, DX
	ORQ          DX, AX
	MOVQ         AX, best+24(FP)
	RET
