#ifndef BIFPACK_DETAIL_ERROR_HPP
#define BIFPACK_DETAIL_ERROR_HPP

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

namespace bifpack::detail {

inline llvm::Error failure(const llvm::Twine &message) {
  return llvm::make_error<llvm::StringError>(message, llvm::inconvertibleErrorCode());
}

inline llvm::Error failureIn(const llvm::Twine &place, llvm::Error cause) {
  return failure(place + ": " + llvm::toString(std::move(cause)));
}

} // namespace bifpack::detail

#endif
