/* { dg-options "-Wno-deprecated -fmacro-prefix-map=/build=." } */
#assert cpu(risc v)
#if !#cpu(risc  v) || #cpu(other) || !#cpu
#error asserted
#endif
#unassert cpu
#if #cpu
#error unasserted
#endif

_Static_assert(sizeof R"x(a\n)"
)x" == 7, "");

#line 1 "/build/a.c"
_Static_assert(sizeof __FILE__ == sizeof "./a.c", "");
