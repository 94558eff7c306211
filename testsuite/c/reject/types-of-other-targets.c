/* Types that only some targets have.  */
/* { dg-options "--target=mips-linux-gnu" } */

_Float16 half;                 /* { dg-error "not supported on this target" } */
__int128 wide;                 /* { dg-error "not supported on this target" } */
