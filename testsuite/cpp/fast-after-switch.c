/* A switch overrides -Ofast, even from before it. */
/* { dg-do preprocess } */
/* { dg-options "-fno-finite-math-only -Ofast" } */
#if __FINITE_MATH_ONLY__ || !defined __NO_MATH_ERRNO__
#error not as asked
#endif
