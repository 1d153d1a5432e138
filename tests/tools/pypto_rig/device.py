"""The C++ text of the made package, and of the program that stands in for the device."""

COMPUTE = [("TAdd", "ADD", 2), ("TSub", "SUB", 2), ("TMul", "MUL", 2), ("TDiv", "DIV", 2),
           ("TExp", "EXP", 1), ("TSqrt", "SQRT", 1), ("TAbs", "ABS", 1)]
PARAMS = "(CoreFuncParam* param, int64_t GMStackBase, __gm__ int64_t *hcclContext, __gm__ TaskStat* taskStat)"
GM_BASE, SYM_BASE, TILE = 0x1000000, 0x2000000, 256

ENTRY_H = """#pragma once
#include "TileOpImpl.h"
#include __HEAD_FILE__

inline void RunLeaf(uint64_t label)
{
#if ENABLE_AICORE_PRINT
    CoreFuncParam param = {1};
#else
    CoreFuncParam param = {0};
#endif
    CallSubFuncTask(label, &param, 0,
                    nullptr, nullptr);
}
"""
TILE_OP_H = """#pragma once
typedef unsigned long uint64_t; typedef long int64_t; typedef unsigned short uint16_t;
#define aicore [maybe_unused]
#define __gm__
#define __ubuf__
#define SUBKERNEL_PHASE1
#define SUBKERNEL_PHASE2
#define get_imm(x) (x)
#define GET_PARAM_ADDR(p, n, base) (%#xul + (n) * 256)
#define GET_PARAM_RAWSHAPE_2(p, n, base) 64, 8
#define GET_PARAM_STRIDE_2(p, n, base) 8, 1
#define RUNTIME_COA_GET_PARAM_OFFSET(dims, base, i) 0
#define RUNTIME_COA_GET_PARAM_VALID_SHAPE(dims, base, i) (touch(%#xul + (base)), 8)
#define TILE_OP(name) template <class = void, class D, class... A> \\
    __attribute__((always_inline)) inline void name(D& dst, const A&...) { touch(dst.addr); }
void touch(uint64_t address), set_flag(int, int, int), wait_flag(int, int, int);
inline void pipe_barrier(int) {}
enum { PIPE_V, PIPE_MTE2, PIPE_MTE3, EVENT_ID0 = 0 };
enum class Hardware { GM, UB };
struct CoreFuncParam { int print; };
struct TaskStat;
struct Shape2Dim { Shape2Dim(uint64_t, uint64_t) {} };
using Stride2Dim = Shape2Dim; using Coord2Dim = Shape2Dim;
struct DynLayout2Dim { DynLayout2Dim(Shape2Dim, Stride2Dim) {} };
struct TileOffset { int last; TileOffset(int, int, int i) : last(i) {} };
namespace pto { enum class AtomicType { AtomicNone }; }
template <pto::AtomicType> struct TStoreConfigVec;
template <int...> struct LocalLayout2Dim;
template <int...> struct LastUse2Dim;
template <int...> struct LastUse3Dim;
template <class T, class, Hardware> struct TileTensor {
    uint64_t addr;
    TileTensor(uint64_t a, Shape2Dim) : addr(a) {}
    TileTensor(T* a, DynLayout2Dim) : addr((uint64_t)a) {}
    void SetAddr(uint64_t a) { addr = a; }
    uint64_t GetLinearAddr(TileOffset o) { return addr + 32 * o.last; }
};
""" % (GM_BASE, SYM_BASE) + "".join(f"TILE_OP({n})\n" for n in ["TLoad", "TStoreVec"] + [c[0] for c in COMPUTE])
# Arguments: guilty label, address needed first, faulting address, delay, producer's label, then each task's label.
DEVICE_CPP = """
extern "C" { int printf(const char*, ...); long atol(const char*); void exit(int); }
static long guilty, first, second, delay, producer, label, left = -1, seen, produced, flags[3][3];
static void fault(void* pc) { printf("fault %lu\\n", (uint64_t)pc - 1); exit(0); }
void touch(uint64_t address) {
    if (left > 0) --left;
    if (producer < 0 || (label == producer && address == 0)) produced = 1;
    if (label == guilty && (long)address == first) seen = 1;
    if (label == guilty && (long)address == second && (seen || first < 0) && produced) left = delay;
    if (left == 0) fault(__builtin_return_address(0));
}
void set_flag(int from, int to, int) { ++flags[from][to]; }
void wait_flag(int from, int to, int) { if (--flags[from][to] < 0) { printf("stuck 0\\n"); exit(0); } }
int main(int argc, char** argv) {
    guilty = atol(argv[1]), first = atol(argv[2]), second = atol(argv[3]), delay = atol(argv[4]);
    producer = atol(argv[5]);
    for (int i = 6; i < argc; ++i) {
        seen = 0, label = atol(argv[i]);
        RunLeaf(label);
        if (left > 0) fault((void*)1);
        printf("done\\n");
    }
}
"""
