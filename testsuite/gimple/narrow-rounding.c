/* { dg-options "-O2 -fdump-tree-optimized" } */
double floor (double), sin (double);
float floorf (float), sinf (float);
float direct (float x) { return floorf (x) + sinf (x); }
float exact (float x) { return floor (x); }
float inexact (float x) { return sin (x); }
/* { dg-final { scan-tree-dump-not "call @floor," "optimized" } } */
/* { dg-final { scan-tree-dump "call @sin," "optimized" } } */
