#include "threads.hlsli"

RWStructuredBuffer<uint> numbers : register(u0);
groupshared uint shared_numbers[THREADS];

[RootSignature("UAV(u0)")]
[numthreads(THREADS, 1, 1)]
void main(uint place : SV_DispatchThreadID, uint own : SV_GroupIndex)
{
    shared_numbers[own] = numbers[place];
    GroupMemoryBarrierWithGroupSync();
    if (own)
        numbers[place] = larger(shared_numbers[own - 1], own);
}
