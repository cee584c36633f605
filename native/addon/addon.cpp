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

  int number(napi_value value) {
    int32_t result = 0;
    check(napi_get_value_int32(env, value, &result));
    return result;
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

  std::vector<int> numbers(napi_value array) {
    std::vector<int> result;
    for (napi_value element : elements(array)) result.push_back(number(element));
    return result;
  }

private:
  napi_env env;

  void check(napi_status status) { hasFailed |= status != napi_ok; }
};

/// Takes the package, the pointer size, each program's names, and each program's sections or an empty array.
llvm::Expected<std::vector<double>> timeAll(napi_env env, const napi_value (&arguments)[4]) {
  Reader reader(env);
  const llvm::StringRef bytes = reader.bytes(arguments[0]);
  const unsigned pointerSize = reader.number(arguments[1]);
  std::vector<std::vector<std::string>> programs;
  std::vector<std::optional<std::vector<int>>> sections;
  for (napi_value program : reader.elements(arguments[2])) programs.push_back(reader.names(program));
  for (napi_value ids : reader.elements(arguments[3])) sections.push_back(reader.numbers(ids));
  if (reader.hasFailed) return failure("an argument has the wrong type");
  sections.resize(programs.size());

  llvm::Expected<bifpack::Package> package = bifpack::Package::open({bytes, "the package"});
  if (!package) return package.takeError();
  std::vector<double> times(programs.size());
  for (size_t at = 0; at < programs.size(); ++at)
    if (llvm::Error error =
            bifpack::addon::timeImport(*package, pointerSize, programs[at], sections[at]).moveInto(times[at]))
      return error;
  return times;
}

napi_value measure(napi_env env, napi_callback_info call) {
  napi_value arguments[4], result = nullptr;
  size_t count = std::size(arguments);
  napi_get_cb_info(env, call, &count, arguments, nullptr, nullptr);
  llvm::Expected<std::vector<double>> times = timeAll(env, arguments);
  if (!times) {
    napi_throw_error(env, nullptr, llvm::toString(times.takeError()).c_str());
    return nullptr;
  }
  napi_create_array_with_length(env, times->size(), &result);
  for (uint32_t at = 0; at < times->size(); ++at) {
    napi_value time = nullptr;
    napi_create_double(env, (*times)[at], &time);
    napi_set_element(env, result, at, time);
  }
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
