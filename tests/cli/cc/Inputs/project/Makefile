CFLAGS = -O2 -g -fPIC -Wall -Werror -MMD
CXXFLAGS = $(CFLAGS)

program: main.o area.o
	$(CXX) $^ -o $@

objects: main.o area.o

-include *.d
