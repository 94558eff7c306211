/* The pragmas that give a message.  */
#pragma message "a remark"               /* { dg-note "a remark" } */
#pragma GCC warning "a doubt"            /* { dg-warning "a doubt" } */
#pragma GCC error "a fault"              /* { dg-error "a fault" } */
#pragma GCC dependency "pragmas.c"
#pragma GCC dependency "absent.h"        /* { dg-error "absent.h" } */
