/* { dg-options "-O2 -march=rv64gc_zbb -mstrict-align -fdump-tree-optimized" } */
unsigned reversed (unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
unsigned shuffled (unsigned x) { return x << 24 | (x & 0xff00) | (x & 0xff0000) | x >> 24; }
unsigned unaligned (unsigned char *p) { return p[0] | p[1] << 8 | p[2] << 16 | (unsigned) p[3] << 24; }
/* { dg-final { scan-tree-dump-times "= bswap " 1 "optimized" } } */
/* { dg-final { scan-tree-dump-times "qi = load" 4 "optimized" } } */
