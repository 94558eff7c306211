/* The test of the flag goes, since each way to it decides it.  */
/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-thread-details -fdump-tree-optimized" } */
volatile int trace;

__attribute__ ((noipa)) int f (int x)
{
  int state;
  if (x > 0) { trace = 1; state = 77; } else { trace = 2; state = 78; }
  int sum = trace + x;
  if (state == 77)
    trace = sum;
  return sum + trace;
}

int main (void) { return f (5) != 12 || f (-5) != -1; }
/* { dg-final { scan-tree-dump "threaded 1 edge" "thread3" } } */
/* { dg-final { scan-tree-dump-not "77:si|phi 7" "optimized" } } */
