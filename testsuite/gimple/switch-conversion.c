/* { dg-do run } */
/* { dg-options "-O2 -fdump-tree-optimized" } */
#define KEEP __attribute__ ((noipa))

KEEP int returned (int x)
{
  switch (x)
    {
    case -2: return 300;
    case -1: return -7;
    case 1: return 12;
    case 2 ... 3: return 5;
    default: return 99;
    }
}

KEEP double joined (unsigned char x)
{
  int count;
  double weight;
  switch (x)
    {
    case 200: count = 1; weight = 0.5; break;
    case 201: count = 4; weight = 1.5; break;
    case 202: count = 9; weight = 2.5; break;
    case 203: count = -3; weight = 4; break;
    default: count = x; weight = 1;
    }
  return count * weight;
}

int main (void)
{
  static const int expected[] = { 99, 300, -7, 99, 12, 5, 5, 99 };
  for (int i = 0; i < 8; i++)
    if (returned (i - 3) != expected[i])
      return 1;
  return joined (199) != 199 || joined (201) != 6 || joined (203) != -12 || joined (204) != 204;
}
/* { dg-final { scan-tree-dump-not " switch " "optimized" } } */
