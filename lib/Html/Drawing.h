// A picture as a list of shapes, which page.mustache turns into SVG. A shape's
// class names its look in page.css.

#ifndef GPUPORT_HTML_DRAWING_H
#define GPUPORT_HTML_DRAWING_H

#include "Report/Json.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuport {

class Drawing {
public:
  /// Labels stand left of Left, and the picture between it and Right.
  static constexpr double Left = 96, Right = 736, Width = Right - Left;

  void box(double X, double Y, double W, double H, const llvm::Twine &Class,
           const llvm::Twine &Tip = "") {
    Boxes.push_back(llvm::json::Object{{"x", round(X)},
                                       {"y", round(Y)},
                                       {"w", round(W)},
                                       {"h", round(H)},
                                       {"class", Class.str()},
                                       {"tip", jsonText(Tip.str())}});
    Bottom = std::max(Bottom, Y + H);
  }

  void line(double X, double Y, double ToX, double ToY, llvm::StringRef Class) {
    Lines.push_back(llvm::json::Object{{"x", round(X)},
                                       {"y", round(Y)},
                                       {"to_x", round(ToX)},
                                       {"to_y", round(ToY)},
                                       {"class", Class.str()}});
  }

  /// \p X and \p Y are its middle, unless its class says otherwise.
  void text(double X, double Y, const llvm::Twine &Text,
            llvm::StringRef Class = "") {
    Texts.push_back(llvm::json::Object{{"x", round(X)},
                                       {"y", round(Y)},
                                       {"text", jsonText(Text.str())},
                                       {"class", Class.str()}});
    Bottom = std::max(Bottom, Y + 8);
  }

  void label(double Y, const llvm::Twine &Text) {
    text(Left - 8, Y, Text, "label");
  }

  /// \p Code is the source line that it is about, if any.
  llvm::json::Value finish(const llvm::Twine &Title, llvm::StringRef Code,
                           const llvm::Twine &Caption) {
    return llvm::json::Object{
        {"title", jsonText(Title.str())},     {"code", jsonText(Code)},
        {"caption", jsonText(Caption.str())}, {"width", Right + 4},
        {"height", round(Bottom + 4)},        {"boxes", std::move(Boxes)},
        {"lines", std::move(Lines)},          {"texts", std::move(Texts)}};
  }

private:
  static std::string round(double Number) {
    return llvm::formatv("{0:f1}", Number);
  }

  llvm::json::Array Boxes, Lines, Texts;
  double Bottom = 0;
};

} // namespace gpuport

#endif
