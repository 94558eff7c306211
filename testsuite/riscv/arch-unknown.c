/* { dg-options "-march=rv64gc_xtheadmc" } */
/* { dg-error "unknown extension 'xtheadmc'; did you mean" "" { target *-*-* } 0 } */
