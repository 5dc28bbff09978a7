#include "threads.hlsli"

[numthreads(THREADS, 1, 1)]
void main()
{
    int a = larger(1);
    undeclared = a;
}
