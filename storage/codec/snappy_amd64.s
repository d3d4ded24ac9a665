//go:build !purego

#include "textflag.h"
#include "go_asm.h"

#define IN SI        // the element to decode
#define OUT DI
#define IN_END R8
#define OUT_START R9
#define OUT_END R10
#define TAGS R11
#define JUMPS R12    // added to a position in the piece, the place of its jump
#define QUICK_END R13 // the end of the piece, or sooner where a pair might run off the input
#define PIECE_END R14
#define TAG AX
#define LENGTH CX
#define OFFSET DX
#define FROM BX
#define NEXT R15

DATA lanes<>+0(SB)/8, $0x0706050403020100
DATA lanes<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL lanes<>(SB), RODATA|NOPTR, $16

#define SPLAT(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTD x, y

// SIZES turns each byte of y into the size of the element that it would start.
#define SIZES(y) \
	VPAND    Y8, y, Y2   \
	VPSRLW   $2, y, y    \
	VPSHUFB  Y2, Y9, Y3  \
	VPSHUFB  Y2, Y10, Y2 \
	VPAND    Y3, y, y    \
	VPADDB   Y2, y, y

// STEP decodes the element at IN with one move, or goes to the general step.
#define STEP \
	MOVBLZX (IN), TAG                                \
	MOVWLZX 1(IN), OFFSET                            \
	ANDW    snappyTag_mask(TAGS)(TAG*8), OFFSET      \
	ADDW    snappyTag_base(TAGS)(TAG*8), OFFSET      \
	MOVBLZX snappyTag_length(TAGS)(TAG*8), LENGTH    \
	CMPL    OFFSET, LENGTH                           \
	JB      general                                  \
	MOVQ    OUT, FROM                                \
	SUBQ    OFFSET, FROM                             \
	CMPQ    FROM, OUT_START                          \
	JB      general                                  \
	LEAQ    1(IN), OFFSET                            \
	TESTB   $3, TAG                                  \
	CMOVQEQ OFFSET, FROM                             \
	VMOVDQU (FROM), X0                               \
	VMOVDQU X0, (OUT)                                \
	ADDQ    LENGTH, OUT

// func snappyPieceAVX2(dst, src []byte, to, from int, tags *[256]snappyTag, jumps *[snappyPiece]uint8) (newTo, newFrom int)
TEXT ·snappyPieceAVX2(SB), NOSPLIT, $0-96
	MOVQ    dst_base+0(FP), OUT_START
	MOVQ    dst_len+8(FP), OUT_END
	ADDQ    OUT_START, OUT_END
	MOVQ    to+48(FP), OUT
	ADDQ    OUT_START, OUT
	MOVQ    src_base+24(FP), IN
	MOVQ    src_len+32(FP), IN_END
	ADDQ    IN, IN_END
	ADDQ    from+56(FP), IN
	MOVQ    tags+64(FP), TAGS
	MOVQ    jumps+72(FP), JUMPS
	SUBQ    IN, JUMPS
	LEAQ    const_snappyPiece(IN), PIECE_END
	CMPQ    PIECE_END, IN_END
	CMOVQHI IN_END, PIECE_END
	LEAQ    -(2*(1+const_quickLiteral))(IN_END), QUICK_END
	CMPQ    QUICK_END, PIECE_END
	CMOVQHI PIECE_END, QUICK_END

	SPLAT(0x03030303, X8, Y8)
	SPLAT(0x0000003f, X9, Y9)   // by kind: which bits of the tag add to the size
	SPLAT(0x05030202, X10, Y10) // by kind: the rest of the size
	SPLAT(0x70707070, X11, Y11)
	SPLAT(0x10101010, X12, Y12)
	VBROADCASTI128 lanes<>(SB), Y13
	MOVQ IN, FROM

	// A jump is an element's size plus that of the next, which starts in the same sixteen
	// bytes or the next sixteen. A shuffle gives 0 where the top bit of its index is set.
jumps:
	VMOVDQU (FROM), Y0
	VMOVDQU 16(FROM), Y1
	SIZES(Y0)
	SIZES(Y1)
	VPADDB  Y13, Y0, Y2
	VPADDB  Y11, Y2, Y3
	VPSUBB  Y12, Y2, Y2
	VPSHUFB Y3, Y0, Y3
	VPSHUFB Y2, Y1, Y2
	VPADDB  Y3, Y0, Y0
	VPADDB  Y2, Y0, Y0
	VMOVDQU Y0, (FROM)(JUMPS*1)
	ADDQ    $32, FROM
	CMPQ    FROM, PIECE_END
	JB      jumps
	JMP     resume

	PCALIGN $32

pair:
	MOVBLZX (IN)(JUMPS*1), NEXT
	ADDQ    IN, NEXT
	STEP
	MOVBLZX snappyTag_size(TAGS)(TAG*8), TAG
	ADDQ    TAG, IN
	STEP
	MOVQ    NEXT, IN

resume:
	CMPQ OUT, OUT_END
	JA   refuse
	CMPQ IN, QUICK_END
	JB   pair
	CMPQ IN, PIECE_END
	JAE  done

general:
	MOVBLZX (IN), TAG
	MOVBLZX snappyTag_length(TAGS)(TAG*8), LENGTH
	MOVWLZX 1(IN), OFFSET
	TESTB   $3, TAG
	JZ      literal
	ADDQ    $3, IN
	TESTB   $1, TAG
	JZ      copy
	TESTB   $2, TAG
	JNZ     refuse
	DECQ    IN
	MOVBLZX OFFSET, OFFSET
	ADDW    snappyTag_base(TAGS)(TAG*8), OFFSET

copy:
	MOVQ OUT, FROM
	SUBQ OFFSET, FROM
	CMPQ FROM, OUT_START
	JB   refuse
	LEAQ (OUT)(LENGTH*1), NEXT
	CMPL OFFSET, $32
	JB   near
	VMOVDQU (FROM), Y0
	VMOVDQU Y0, (OUT)
	VMOVDQU 32(FROM), Y0
	VMOVDQU Y0, 32(OUT)
	MOVQ    NEXT, OUT
	JMP     resume

near:
	CMPL OFFSET, $8
	JE   repeatWord
	JA   words
	CMPL OFFSET, $4
	JE   repeatHalf
	CMPL OFFSET, $1
	JB   refuse
	JE   repeatByte

bytes:
	MOVBLZX (FROM), TAG
	MOVB    TAG, (OUT)
	INCQ    FROM
	INCQ    OUT
	CMPQ    OUT, NEXT
	JB      bytes
	JMP     resume

words:
	MOVQ (FROM), TAG
	MOVQ TAG, (OUT)
	ADDQ $8, FROM
	ADDQ $8, OUT
	CMPQ OUT, NEXT
	JB   words
	MOVQ NEXT, OUT
	JMP  resume

repeatByte:
	VPBROADCASTB (FROM), Y0
	JMP          repeat

repeatHalf:
	VPBROADCASTD (FROM), Y0
	JMP          repeat

repeatWord:
	VPBROADCASTQ (FROM), Y0

repeat:
	VMOVDQU Y0, (OUT)
	VMOVDQU Y0, 32(OUT)
	MOVQ    NEXT, OUT
	JMP     resume

	// A length above 60 stands for one to four more bytes that hold the real one, less one.
literal:
	INCQ IN
	CMPL LENGTH, $60
	JBE  checkLiteral
	MOVL (IN), OFFSET
	LEAQ -60(IN)(LENGTH*1), IN
	NEGL LENGTH
	SHLL $3, LENGTH
	SHLL LENGTH, OFFSET
	SHRL LENGTH, OFFSET
	LEAQ 1(OFFSET), LENGTH

checkLiteral:
	MOVQ IN, FROM
	ADDQ LENGTH, IN
	LEAQ (OUT)(LENGTH*1), NEXT
	CMPQ IN, IN_END
	JA   refuse
	CMPQ NEXT, OUT_END
	JA   refuse

vectors:
	VMOVDQU (FROM), Y0
	VMOVDQU 32(FROM), Y1
	VMOVDQU Y0, (OUT)
	VMOVDQU Y1, 32(OUT)
	ADDQ    $64, FROM
	ADDQ    $64, OUT
	CMPQ    OUT, NEXT
	JB      vectors
	MOVQ    NEXT, OUT
	JMP     resume

refuse:
	LEAQ 1(IN_END), IN

done:
	VZEROUPPER
	SUBQ OUT_START, OUT
	SUBQ src_base+24(FP), IN
	MOVQ OUT, newTo+80(FP)
	MOVQ IN, newFrom+88(FP)
	RET
