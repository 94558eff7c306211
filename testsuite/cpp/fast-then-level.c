/* A later level takes back all of -Ofast. */
/* { dg-do preprocess } */
/* { dg-options "-Ofast -O2" } */
#if defined __FAST_MATH__ || __FINITE_MATH_ONLY__
#error still fast
#endif
