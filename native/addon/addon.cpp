// The Node-API face of the timer. src/measure/measurer.ts is its only caller.
#include "timing.hpp"

#include <llvm/Config/llvm-config.h>
#include <node_api.h>

namespace {

using bifpack::detail::failure;

/// Reads JavaScript values, and remembers whether any was of the wrong type.
class Reader {
public:
  bool hasFailed = false;

  explicit Reader(napi_env env) : env(env) {}

  llvm::StringRef bytes(napi_value value) {
    napi_typedarray_type type = napi_uint8_array;
    size_t size = 0;
    void *data = nullptr;
    check(napi_get_typedarray_info(env, value, &type, &size, &data, nullptr, nullptr));
    hasFailed |= type != napi_uint8_array;
    return {static_cast<const char *>(data), size};
  }

  std::vector<napi_value> elements(napi_value array) {
    uint32_t length = 0;
    check(napi_get_array_length(env, array, &length));
    std::vector<napi_value> result(length);
    for (uint32_t at = 0; at < length; ++at) check(napi_get_element(env, array, at, &result[at]));
    return result;
  }

  std::vector<std::string> names(napi_value array) {
    std::vector<std::string> result;
    for (napi_value name : elements(array)) result.push_back(bytes(name).str());
    return result;
  }

private:
  napi_env env;

  void check(napi_status status) { hasFailed |= status != napi_ok; }
};

/// Takes the bytes of each section to load, and the names of the builtins to import.
llvm::Expected<double> timeOne(napi_env env, const napi_value (&arguments)[2]) {
  Reader reader(env);
  std::vector<llvm::MemoryBufferRef> sections;
  for (napi_value section : reader.elements(arguments[0])) sections.emplace_back(reader.bytes(section), "a section");
  const std::vector<std::string> builtins = reader.names(arguments[1]);
  if (reader.hasFailed || sections.empty()) return failure("an argument has the wrong type");
  return bifpack::addon::timeImport(sections, builtins);
}

napi_value measure(napi_env env, napi_callback_info call) {
  napi_value arguments[2], result = nullptr;
  size_t count = std::size(arguments);
  napi_get_cb_info(env, call, &count, arguments, nullptr, nullptr);
  if (llvm::Expected<double> time = timeOne(env, arguments)) napi_create_double(env, *time, &result);
  else napi_throw_error(env, nullptr, llvm::toString(time.takeError()).c_str());
  return result;
}

} // namespace

NAPI_MODULE_INIT() {
  napi_value function = nullptr, version = nullptr;
  napi_create_function(env, "measure", NAPI_AUTO_LENGTH, measure, nullptr, &function);
  napi_create_string_utf8(env, LLVM_VERSION_STRING, NAPI_AUTO_LENGTH, &version);
  napi_set_named_property(env, exports, "measure", function);
  napi_set_named_property(env, exports, "llvmVersion", version);
  return exports;
}
