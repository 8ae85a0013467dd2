#pragma once

namespace kiln::detail {

template <class Signature>
class function_ref;

/// A parameter that takes any function object, without a template or an allocation. It must not outlive the object.
template <class Result, class... Parameters>
class function_ref<Result(Parameters...)> {
public:
    template <class Function>
    function_ref(const Function& function)
        : function_(&function), call_([](const void* self, Parameters... arguments) -> Result {
              return (*static_cast<const Function*>(self))(arguments...);
          }) {}

    Result operator()(Parameters... arguments) const { return call_(function_, arguments...); }

private:
    const void* function_;
    Result (*call_)(const void*, Parameters...);
};

}  // namespace kiln::detail
