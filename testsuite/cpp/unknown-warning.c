/* Code names warnings of GCC's that rgcc lacks. Only a likely slip is reported. */
/* { dg-do preprocess } */
/* { dg-options "-Wlogical-op -Werror=stringop-overflow -Wshadwo" } */
/* { dg-note "did you mean '-Wshadow'" "" { target *-*-* } 0 } */
#pragma GCC diagnostic warning "-Wstringop-overflow=0"
#pragma GCC diagnostic error "-Wlogical-op"
#pragma GCC diagnostic ignored "-Wunused-varaible" /* { dg-warning "did you mean '-Wunused-variable'" } */
