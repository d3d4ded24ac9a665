//go:build !purego

#include "textflag.h"

// EMIT writes the positions of the low eight bits of the mask in AX. It always stores
// eight, and moves on by as many as are real, so nothing branches on the data.
#define EMIT \
	MOVBLZX   AX, BX            \
	SHRL      $8, AX            \
	VPMOVZXBD (R8)(BX*8), Y3    \
	VPADDD    Y1, Y3, Y3        \
	VMOVDQU   Y3, (DI)(DX*4)    \
	VPADDD    Y2, Y1, Y1        \
	POPCNTL   BX, BX            \
	ADDQ      BX, DX

// func positionsAVX2(out []uint32, data []byte, table *[256][8]uint8, base uint32, b byte) int
TEXT ·positionsAVX2(SB), NOSPLIT, $0-72
	MOVQ         out_base+0(FP), DI
	MOVQ         data_base+24(FP), SI
	MOVQ         data_len+32(FP), CX
	MOVQ         table+48(FP), R8
	MOVBLZX      b+60(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0               // the byte to find
	MOVL         base+56(FP), AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1               // the position of the next eight bytes
	MOVL         $8, AX
	VMOVD        AX, X2
	VPBROADCASTD X2, Y2
	ADDQ         SI, CX
	XORL         DX, DX

loop:
	VPCMPEQB  (SI), Y0, Y3
	VPMOVMSKB Y3, AX
	EMIT
	EMIT
	EMIT
	EMIT
	ADDQ      $32, SI
	CMPQ      SI, CX
	JB        loop

	VZEROUPPER
	MOVQ DX, ret+64(FP)
	RET
