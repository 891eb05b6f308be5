#include "cubesvd/data/mode_ref.hpp"

#include "cubesvd/base/error.hpp"

namespace cubesvd {

Mode ModeRef::in(const Vocabularies& modes) const {
  if (const auto* name = std::get_if<std::string>(&which_)) return find_mode(modes, *name);
  if (position() >= modes.size()) throw InvalidArgument("the mode is outside the model");
  return position();
}

Mode ModeRef::position() const {
  if (const auto* mode = std::get_if<Mode>(&which_)) return *mode;
  throw InvalidArgument("a tensor without labels has no names for its modes; give a position");
}

}  // namespace cubesvd
