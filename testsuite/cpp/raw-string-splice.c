/* No line of a raw string may end in a backslash.  */
/* { dg-do preprocess } */
/* { dg-error "line splice" "" { target *-*-* } .+1 } */
R"(one\
two)"
