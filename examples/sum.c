long sum (const long *values, int count)
{
  long total = 0;
  for (int i = 0; i < count; i++)
    total += values[i] * 4;
  return total;
}
