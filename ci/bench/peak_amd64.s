#include "textflag.h"

#define PAIR(in, product, sum) VMULPS in, in, product; VADDPS in, in, sum

// func spinAVX2(passes int)
TEXT ·spinAVX2(SB), NOSPLIT, $0-8
	MOVQ     passes+0(FP), CX
	VPCMPEQD Y0, Y0, Y0
	VPSRLD   $2, Y0, Y0 // just under 2 in every lane

pass:
	PAIR(Y0, Y1, Y2)
	PAIR(Y0, Y3, Y4)
	PAIR(Y0, Y5, Y6)
	PAIR(Y0, Y7, Y8)
	PAIR(Y0, Y9, Y10)
	PAIR(Y0, Y11, Y12)
	DECQ CX
	JNZ  pass
	VZEROUPPER
	RET

// func spinAVX512(passes int)
TEXT ·spinAVX512(SB), NOSPLIT, $0-8
	MOVQ       passes+0(FP), CX
	VPTERNLOGD $0xff, Z0, Z0, Z0
	VPSRLD     $2, Z0, Z0

pass:
	PAIR(Z0, Z1, Z2)
	PAIR(Z0, Z3, Z4)
	PAIR(Z0, Z5, Z6)
	PAIR(Z0, Z7, Z8)
	PAIR(Z0, Z9, Z10)
	PAIR(Z0, Z11, Z12)
	DECQ CX
	JNZ  pass
	VZEROUPPER
	RET
