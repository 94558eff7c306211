/* Up to 16 iterations are unrolled, also where the counter is not linear.  */
/* { dg-options "-O3 -fopt-info-loop=loops" } */
volatile int device;
void sixteen (void) { for (int i = 0; i < 16; i++) device = 0; }
void seventeen (void) { for (int i = 0; i < 17; i++) device = 0; }
void halving (void) { for (int n = 16; n; n /= 2) device = n; }
void needs_peeling (int *p) { for (int i = 0; i < 16; i++) device = p[i] * 3 + i, device = p[i] >> 2; }
/* { dg-final { scan-file loops {:4:\d+: optimized: loop with 16 iterations completely unrolled} } } */
/* { dg-final { scan-file loops {:6:\d+: optimized: loop with 5 iterations completely unrolled} } } */
/* { dg-final { scan-file-times loops {completely unrolled} 3 } } */
