volatile int used;

extern "C" void use(int number)
{
    used = number;
}
