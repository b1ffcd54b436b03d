#include "textflag.h"

#define PAIR(in, product, sum) VMULPS in, in, product; VADDPS in, in, sum
#define TWO(in, product, sum) PAIR(in, product, sum); PAIR(in, product, sum)
#define EIGHT(in, product, sum) TWO(in, product, sum); TWO(in, product, sum); TWO(in, product, sum); TWO(in, product, sum)

// func spinAVX2(passes int)
TEXT ·spinAVX2(SB), NOSPLIT, $0-8
	MOVQ     passes+0(FP), CX
	VPCMPEQD Y0, Y0, Y0
	VPSRLD   $2, Y0, Y0 // just under 2 in every lane
	PCALIGN $64

pass:
	EIGHT(Y0, Y1, Y2)
	EIGHT(Y0, Y1, Y2)
	EIGHT(Y0, Y1, Y2)
	EIGHT(Y0, Y1, Y2)
	DECQ CX
	JNZ  pass
	VZEROUPPER
	RET

// func spinAVX512(passes int)
TEXT ·spinAVX512(SB), NOSPLIT, $0-8
	MOVQ       passes+0(FP), CX
	VPTERNLOGD $0xff, Z0, Z0, Z0
	VPSRLD     $2, Z0, Z0
	PCALIGN $64

pass:
	EIGHT(Z0, Z1, Z2)
	EIGHT(Z0, Z1, Z2)
	EIGHT(Z0, Z1, Z2)
	EIGHT(Z0, Z1, Z2)
	DECQ CX
	JNZ  pass
	VZEROUPPER
	RET
