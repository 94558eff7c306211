/* { dg-do preprocess } */
#include __FILE__ /* { dg-error "nested more than 200 deep" } */
