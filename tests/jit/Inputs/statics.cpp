// One of several modules, each with a NAME of its own, that share the objects of a header.
extern "C" int printf(const char *, ...);

struct Noisy {
    const char *name;
    explicit Noisy(const char *name) : name(name)
    {
    }
    ~Noisy()
    {
        printf("end of %s\n", name);
        name = "a dead object";
    }
};

inline Noisy &shared()
{
    static Noisy object("the static");
    return object;
}

inline Noisy &shared_by_thread()
{
    thread_local Noisy object("the thread's");
    return object;
}

static thread_local Noisy own("its own");

extern "C" void NAME(int which)
{
    printf("has %s\n", which == 0 ? shared().name : which == 1 ? shared_by_thread().name : own.name);
}
