#include "Translate/Ptx/Forms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {
namespace {

struct Form {
  StringLiteral Name, Code;
};

constexpr Form AnyType[] = {
    {"mov", "=$1"},
    {"neg", "=-$1"},
    {"selp", "=?3 ? $1 : $2"},
    {"setp.eq", "P=$1 == $2"},
    {"setp.lt", "P=$1 < $2"},
    {"setp.le", "P=$1 <= $2"},
    {"setp.gt", "P=$1 > $2"},
    {"setp.ge", "P=$1 >= $2"},
    {"ld", "=*@1"},
    {"ldu", "=*@1"},
    {"ld.volatile", "=*(volatile $T *)@1"},
    {"ld.relaxed", "=*(volatile $T *)@1"},
    {"ld.cv", "=*(volatile $T *)@1"},
    {"ld.cg", "=*(volatile $T *)@1"},
    {"st", "*@0 = $1"},
    {"st.cg", "*@0 = $1"},
    {"st.volatile", "*(volatile $T *)@0 = $1"},
    {"st.relaxed", "*(volatile $T *)@0 = $1"},
    {"atom.add", "=atomicAdd(@1, $2)"},
    {"atom.exch", "=atomicExch(@1, $2)"},
    {"red.add", "atomicAdd(@0, $1)"},
    {"prefetch", "(void)@0"},
    {"prefetchu", "(void)@0"},
    {"cvta", "=$1"},
    {"cvta.to", "=$1"},
    {"cp.async.commit_group", "(void)0"},
    {"cp.async.wait_group", "(void)0"},
    {"cp.async.wait_all", "(void)0"},
    {"trap", "gpuport::trap()"},
    {"brkpt", "gpuport::trap()"},
    {"nanosleep", "gpuport::nanosleep(#0)"},
    {"membar", "__threadfence_system()"},
    {"fence", "__threadfence_system()"},
    {"fence.sc", "__threadfence_system()"},
    {"fence.acq_rel", "__threadfence_system()"},
    {"bar.warp", "gpuport::syncwarp(#0)"},
    {"activemask", "=gpuport::activemask()"},
    {"vote.ballot", "=gpuport::ballot_sync(#2, ?1)"},
    {"vote.any", "P=gpuport::any_sync(#2, ?1)"},
    {"vote.all", "P=gpuport::all_sync(#2, ?1)"},
    {"vote.uni", "P=gpuport::uni_sync(#2, ?1)"},
    {"match.any", "U=gpuport::match_any_sync(#2, $1)"},
};

constexpr Form Integers[] = {
    {"add", "=$1 + $2"},
    {"sub", "=$1 - $2"},
    {"mul.lo", "=$1 * $2"},
    {"mul.hi", "=gpuport::high_product($1, $2)"},
    {"mul.wide", "W=$W($1) * $2"},
    {"mad.lo", "=$1 * $2 + $3"},
    {"mad.hi", "=gpuport::high_product($1, $2) + $3"},
    {"mad.wide", "W=$W($1) * $2 + ^3"},
    {"add.cc", "=gpuport::add_with_carry($1, $2, carry = false)"},
    {"addc", "=$1 + $2 + carry"},
    {"addc.cc", "=gpuport::add_with_carry($1, $2, carry)"},
    {"sub.cc", "=gpuport::subtract_with_borrow($1, $2, carry = false)"},
    {"subc", "=$1 - $2 - carry"},
    {"subc.cc", "=gpuport::subtract_with_borrow($1, $2, carry)"},
    {"mad.lo.cc", "=gpuport::add_with_carry($1 * $2, $3, carry = false)"},
    {"mad.hi.cc", "=gpuport::add_with_carry(gpuport::high_product($1, $2), $3, "
                  "carry = false)"},
    {"madc.lo", "=$1 * $2 + $3 + carry"},
    {"madc.hi", "=gpuport::high_product($1, $2) + $3 + carry"},
    {"madc.lo.cc", "=gpuport::add_with_carry($1 * $2, $3, carry)"},
    {"madc.hi.cc",
     "=gpuport::add_with_carry(gpuport::high_product($1, $2), $3, carry)"},
    {"div", "=$1 / $2"},
    {"rem", "=$1 % $2"},
    {"abs", "=$1 < 0 ? $T(0ull - $1) : $1"},
    {"min", "=gpuport::min($1, $2)"},
    {"max", "=gpuport::max($1, $2)"},
    {"sad", "=gpuport::max($1, $2) - gpuport::min($1, $2) + $3"},
    {"and", "=$1 & $2"},
    {"or", "=$1 | $2"},
    {"xor", "=$1 ^ $2"},
    {"not", "=$1 ^ $T(-1)"},
    {"cnot", "=!$1"},
    {"shl", "=gpuport::shift_left($1, #2)"},
    {"shr", "=gpuport::shift_right($1, #2)"},
    {"shf.l.wrap", "=__funnelshift_l($1, $2, #3)"},
    {"shf.l.clamp", "=__funnelshift_lc($1, $2, #3)"},
    {"shf.r.wrap", "=__funnelshift_r($1, $2, #3)"},
    {"shf.r.clamp", "=__funnelshift_rc($1, $2, #3)"},
    {"popc", "U=__popcll($1)"},
    {"clz", "U=__clzll($1) - (64 - 8 * sizeof($T))"},
    {"brev", "=__brevll($1) >> (64 - 8 * sizeof($T))"},
    {"bfind", "U=gpuport::highest_bit($1)"},
    {"bfind.shiftamt", "U=gpuport::highest_bit($1, true)"},
    {"bfe", "=gpuport::bit_field_extract($1, #2, #3)"},
    {"bfi", "=gpuport::bit_field_insert($1, $2, #3, #4)"},
    {"fns", "=__fns($1, #2, int(#3))"},
    {"prmt", "=gpuport::permute_bytes($1, $2, $3)"},
    {"lop3", "=gpuport::truth_table($1, $2, $3, #4)"},
    {"dp4a", "=gpuport::dp4a($1, $2, $3)"},
    {"dp2a.lo", "=gpuport::dp2a_lo($1, $2, $3)"},
    {"dp2a.hi", "=gpuport::dp2a_hi($1, $2, $3)"},
    {"setp.ne", "P=$1 != $2"},
    {"setp.lo", "P=$1 < $2"},
    {"setp.ls", "P=$1 <= $2"},
    {"setp.hi", "P=$1 > $2"},
    {"setp.hs", "P=$1 >= $2"},
    {"ld.acquire", "=__atomic_load_n(@1, __ATOMIC_ACQUIRE)"},
    {"st.release", "__atomic_store_n(@0, $1, __ATOMIC_RELEASE)"},
    {"atom.min", "=atomicMin(@1, $2)"},
    {"atom.max", "=atomicMax(@1, $2)"},
    {"atom.and", "=atomicAnd(@1, $2)"},
    {"atom.or", "=atomicOr(@1, $2)"},
    {"atom.xor", "=atomicXor(@1, $2)"},
    {"atom.inc", "=atomicInc(@1, $2)"},
    {"atom.dec", "=atomicDec(@1, $2)"},
    {"atom.cas", "=atomicCAS(@1, $2, $3)"},
    {"red.min", "atomicMin(@0, $1)"},
    {"red.max", "atomicMax(@0, $1)"},
    {"red.and", "atomicAnd(@0, $1)"},
    {"red.or", "atomicOr(@0, $1)"},
    {"red.xor", "atomicXor(@0, $1)"},
    {"redux.add", "=gpuport::reduce_add_sync(#2, $1)"},
    {"redux.min", "=gpuport::reduce_min_sync(#2, $1)"},
    {"redux.max", "=gpuport::reduce_max_sync(#2, $1)"},
    {"redux.and", "=gpuport::reduce_and_sync(#2, $1)"},
    {"redux.or", "=gpuport::reduce_or_sync(#2, $1)"},
    {"redux.xor", "=gpuport::reduce_xor_sync(#2, $1)"},
};

constexpr Form Unsigned[] = {
    {"mul24.lo", "=__umul24($1, $2)"},
};

constexpr Form Floats[] = {
    {"add", "=$1 + $2"},
    {"sub", "=$1 - $2"},
    {"mul", "=$1 * $2"},
    {"add.rn", "=gpuport::$Dadd_rn($1, $2)"},
    {"sub.rn", "=gpuport::$Dsub_rn($1, $2)"},
    {"mul.rn", "=gpuport::$Dmul_rn($1, $2)"},
    {"add.rz", "=gpuport::$Dadd_rz($1, $2)"},
    {"add.rm", "=gpuport::$Dadd_rd($1, $2)"},
    {"add.rp", "=gpuport::$Dadd_ru($1, $2)"},
    {"mul.rz", "=gpuport::$Dmul_rz($1, $2)"},
    {"mul.rm", "=gpuport::$Dmul_rd($1, $2)"},
    {"mul.rp", "=gpuport::$Dmul_ru($1, $2)"},
    {"fma.rn", "=fma$F($1, $2, $3)"},
    {"mad.rn", "=fma$F($1, $2, $3)"},
    {"div", "=$1 / $2"},
    {"div.rn", "=$1 / $2"},
    {"rcp", "=1 / $1"},
    {"rcp.rn", "=1 / $1"},
    {"sqrt", "=sqrt$F($1)"},
    {"sqrt.rn", "=sqrt$F($1)"},
    {"rsqrt", "=rsqrt$F($1)"},
    {"sin", "=sin$F($1)"},
    {"cos", "=cos$F($1)"},
    {"ex2", "=exp2$F($1)"},
    {"lg2", "=log2$F($1)"},
    {"tanh", "=tanh$F($1)"},
    {"abs", "=fabs$F($1)"},
    {"min", "=fmin$F($1, $2)"},
    {"max", "=fmax$F($1, $2)"},
    {"copysign", "=copysign$F($2, $1)"},
    {"setp.ne", "P=fabs$F($1 - $2) > 0"},
    {"setp.neu", "P=$1 != $2"},
};

constexpr Form Registers[] = {
    {"laneid", "gpuport::lane_id()"},
    {"warpid", "gpuport::warp_id()"},
    {"lanemask_eq", "(1u << gpuport::lane_id())"},
    {"lanemask_lt", "((1u << gpuport::lane_id()) - 1)"},
    {"lanemask_le", "((2u << gpuport::lane_id()) - 1)"},
    {"lanemask_gt", "(~1u << gpuport::lane_id())"},
    {"lanemask_ge", "(~0u << gpuport::lane_id())"},
    {"WARP_SZ", "32"},
    {"tid", "threadIdx"},
    {"ntid", "blockDim"},
    {"ctaid", "blockIdx"},
    {"nctaid", "gridDim"},
    {"smid", "__smid()"},
    {"clock", "clock()"},
    {"clock64", "clock64()"},
    // AMD's constant clock ticks at 100 MHz.
    {"globaltimer", "(wall_clock64() * 10)"},
};

StringRef lookUp(ArrayRef<Form> Forms, StringRef Name) {
  const auto *Found = std::ranges::find(Forms, Name, &Form::Name);
  return Found == Forms.end() ? StringRef() : StringRef(Found->Code);
}

} // namespace

std::optional<RegisterType> RegisterType::parse(StringRef Name) {
  if (Name == "pred")
    return RegisterType{'p', 1};
  unsigned Bits = 0;
  if (Name.empty() || !StringRef("busf").contains(Name[0]) ||
      !to_integer(Name.drop_front(), Bits, 10) ||
      !is_contained({8U, 16U, 32U, 64U}, Bits) || (Name[0] == 'f' && Bits < 32))
    return std::nullopt;
  return RegisterType{Name[0], Bits};
}

std::string RegisterType::spelling() const {
  if (Kind == 'p')
    return "bool";
  if (isFloat())
    return Bits == 32 ? "float" : "double";
  return (Kind == 's' ? "int" : "uint") + utostr(Bits) + "_t";
}

StringRef instructionForm(StringRef Opcode, RegisterType Type) {
  for (ArrayRef<Form> Forms :
       {ArrayRef(AnyType),
        Type.isFloat() ? ArrayRef(Floats) : ArrayRef(Integers),
        Type.Kind == 'u' ? ArrayRef(Unsigned) : ArrayRef<Form>()})
    if (StringRef Code = lookUp(Forms, Opcode); !Code.empty())
      return Code;
  return "";
}

bool isHint(StringRef Modifier) {
  return Modifier.starts_with("L1") || Modifier.starts_with("L2") ||
         is_contained({"approx", "full", "ftz", "sync", "aligned", "global",
                       "nc", "ca", "cs", "lu", "wb", "wt", "weak", "gpu", "sys",
                       "cta", "gl"},
                      Modifier);
}

std::string specialRegister(StringRef Name) {
  auto [Stem, Axis] = Name.split('.');
  StringRef Code = lookUp(Registers, Stem);
  return Code.empty() || Axis.empty() ? Code.str() : (Code + "." + Axis).str();
}

} // namespace gpuport
