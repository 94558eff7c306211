/* { dg-do preprocess } */
#if before
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic warning "-Wundef"
#if inside /* { dg-warning "'inside' is not defined" } */
#endif
_Pragma("GCC diagnostic error \"-Wundef\"")
#if strict /* { dg-error "'strict' is not defined" } */
#endif
#pragma GCC diagnostic pop
#if after
#endif
