/* Before inlining, a test goes if each way to it decides it and nothing has to be copied.  */
/* { dg-do run } */
/* { dg-options "-O3 -fdump-tree-ethread-details" } */
/* { dg-final { scan-tree-dump "threaded 1 edge" "ethread" } } */
volatile int trace;

__attribute__ ((noipa)) int f (int x)
{
  int state;
  if (x > 0) { trace = 1; state = 77; } else { trace = 2; state = 78; }
  if (state == 77)
    trace += 10;
  return trace;
}

int main (void) { return f (1) != 11 || f (0) != 2; }
