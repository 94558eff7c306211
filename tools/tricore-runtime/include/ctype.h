#pragma once

int isalpha(int), isdigit(int), islower(int), isprint(int), isspace(int), isupper(int);
int tolower(int), toupper(int);
