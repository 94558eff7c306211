#error "-idirafter comes after the built-in headers"
