/* The common mathematical functions under SPIM. */

#ifndef _MATH_H
#define _MATH_H

#define M_E 2.71828182845904523536
#define M_PI 3.14159265358979323846
#define HUGE_VAL __builtin_huge_val()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)

double sqrt(double);
float sqrtf(float);
double fabs(double);
float fabsf(float);
double fmin(double, double);
double fmax(double, double);
double trunc(double);
double floor(double);
double ceil(double);
double round(double);
double fmod(double, double);
double exp(double);
double log(double);
double log10(double);
double pow(double, double);
double sin(double);
double cos(double);
double tan(double);

#endif
