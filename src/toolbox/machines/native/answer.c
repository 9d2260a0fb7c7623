// Prints the value in which C text ends, as the interpreter does. Its type is `Value`.

int printf(const char *, ...);
int snprintf(char *, unsigned long, const char *, ...);
float strtof(const char *, char **);
double strtod(const char *, char **);
long double strtold(const char *, char **);

void answer(int node, Value value) {
  int digits = _Generic(value, float: 6, double: 15, long double: 18, default: 0);
  if (digits == 0) {
    printf(value < 0 ? "%ld\n" : "%lu\n", (long)value);
  } else if (value != value) {
    printf("nan\n");
  } else {
    // With no more digits than it takes to read back as the same number.
    char text[64];
    int most = digits + 3;
    for (; digits <= most; digits++) {
      snprintf(text, sizeof text, "%.*Lg", digits, (long double)value);
      if (_Generic(value, float: strtof, double: strtod, default: strtold)(text, 0) == value)
        break;
    }
    printf("%s\n", text);
  }
}
