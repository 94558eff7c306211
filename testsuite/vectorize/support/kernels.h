/* Loops that packed and scalable vectors can both do. NAME gives each its name, so that a test can have two copies.  */

int NAME(dot)(const signed char *a, const signed char *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

int NAME(dot_halves)(const short *a, const short *b, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

unsigned NAME(distance)(const unsigned char *a, const unsigned char *b, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
  return sum;
}

void NAME(saturate)(short *out, const short *a, const short *b, int n) {
  for (int i = 0; i < n; i++) {
    int sum = a[i] + b[i];
    out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

void NAME(average)(unsigned char *out, const unsigned char *a, const unsigned char *b, int n) {
  for (int i = 0; i < n; i++) out[i] = (a[i] + b[i]) >> 1;
}
