/* Remarks name the line of the call or loop, and each request gets only its kind and topic.  */
/* { dg-options "-O2 -fopt-info-inline=inlined -fopt-info-inline-missed=refused -fopt-info-loop-all=loops" } */

int outside (int);
static int tiny (int x) { return x + 1; }
__attribute__ ((noinline)) static int kept (int x) { return x * x; }

int calls (int x)
{
  x = tiny (x);
  x = kept (x);
  return outside (x);
}

int loops (const int *p, int n)
{
  int sum = 0;
  for (int i = 0; i < 4; i++)
    sum += p[i] << i;
  for (int i = 0; i < n; i++)
    sum ^= p[i];
  return sum;
}

/* { dg-final { scan-file inlined {opt-info.c:10:\d+: optimized: inlining tiny into calls} } } */
/* { dg-final { scan-file-not inlined {missed|loop} } } */
/* { dg-final { scan-file refused {:11:\d+: missed: kept stays a call in calls: its attributes} } } */
/* { dg-final { scan-file refused {:12:\d+: missed: outside stays a call in calls: its body is not in this unit} } } */
/* { dg-final { scan-file-not refused {optimized} } } */
/* { dg-final { scan-file loops {:18:\d+: optimized: loop with 4 iterations completely unrolled} } } */
/* { dg-final { scan-file loops {:20:\d+: missed: loop not completely unrolled: the number of its iterations} } } */
/* { dg-final { scan-file-not loops {inlining} } } */
