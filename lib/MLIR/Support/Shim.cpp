//===- Shim.cpp - What MLIR's C API cannot do -----------------------------===//

#include "MLIR/Support/Shim.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace {

/// A pass that is described and implemented in C.
class CPass : public OperationPass<> {
public:
  CPass(const tf_pass_t &pass, tf_add_dialects_fn *addDialects)
      : OperationPass(TypeID::getFromOpaquePointer(&pass)), pass(pass),
        addDialects(addDialects) {
    for (const tf_pass_option_t &option : llvm::concat<const tf_pass_option_t>(
             ArrayRef(pass.options, pass.option_count),
             ArrayRef(pass.own_options, pass.own_option_count))) {
      Value &value = values.emplace_back();
      llvm::cl::desc help(option.help);
      if (option.is_switch)
        value.isOn = std::make_unique<Option<bool>>(*this, option.name, help);
      else
        value.text =
            std::make_unique<Option<std::string>>(*this, option.name, help);
    }
  }

  StringRef getName() const override { return pass.name; }
  StringRef getArgument() const override { return pass.name; }
  StringRef getDescription() const override { return pass.summary; }

  void getDependentDialects(DialectRegistry &registry) const override {
    addDialects(wrap(&registry));
    if (pass.add_dialects)
      pass.add_dialects(wrap(&registry));
  }

  void runOnOperation() override {
    SmallVector<const char *> strings;
    for (const Value &value : values)
      strings.push_back(value.str());
    if (!pass.run(wrap(getOperation()), strings.data()))
      signalPassFailure();
  }

protected:
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<CPass>(pass, addDialects);
  }

private:
  struct Value {
    std::unique_ptr<Option<bool>> isOn;
    std::unique_ptr<Option<std::string>> text;

    const char *str() const {
      if (isOn)
        return *isOn ? "true" : nullptr;
      return text->empty() ? nullptr : text->c_str();
    }
  };

  const tf_pass_t &pass;
  tf_add_dialects_fn *addDialects;
  std::vector<Value> values;
};

/// Aliases that C chooses.
struct CAliases : OpAsmDialectInterface {
  CAliases(Dialect *dialect, MlirStringRef (*aliasOf)(MlirAttribute))
      : OpAsmDialectInterface(dialect), aliasOf(aliasOf) {}

  using OpAsmDialectInterface::getAlias;
  AliasResult getAlias(Attribute attribute, raw_ostream &os) const override {
    StringRef alias = unwrap(aliasOf(wrap(attribute)));
    os << alias;
    return alias.empty() ? AliasResult::NoAlias : AliasResult::OverridableAlias;
  }

  MlirStringRef (*aliasOf)(MlirAttribute);
};

} // namespace

void tf_shim_register_pass(const tf_pass_t *pass,
                           tf_add_dialects_fn *add_dialects) {
  registerPass([=] { return std::make_unique<CPass>(*pass, add_dialects); });
}

bool tf_shim_add_pass(MlirOpPassManager manager, const tf_pass_t *pass,
                      tf_add_dialects_fn *add_dialects, const char *options,
                      MlirStringCallback on_error, void *user_data) {
  auto instance = std::make_unique<CPass>(*pass, add_dialects);
  auto report = [&](const Twine &message) {
    std::string text = message.str();
    on_error(mlirStringRefCreate(text.data(), text.size()), user_data);
    return failure();
  };
  if (failed(instance->initializeOptions(options, report)))
    return false;
  unwrap(manager)->addPass(std::move(instance));
  return true;
}

void tf_shim_add_pipeline_dialects(MlirDialectRegistry registry,
                                   const char *pipeline) {
  OpPassManager manager;
  if (succeeded(parsePassPipeline(pipeline, manager, llvm::nulls())))
    manager.getDependentDialects(*unwrap(registry));
}

void tf_shim_add_alias_dialect(MlirDialectRegistry registry, const char *name,
                               MlirStringRef (*alias_of)(MlirAttribute)) {
  unwrap(registry)->insertDynamic(
      name, [alias_of](MLIRContext *, DynamicDialect *dialect) {
        dialect->addInterface(std::make_unique<CAliases>(dialect, alias_of));
      });
}

void tf_shim_emit(MlirOperation op, tf_severity_t severity, const char *message,
                  const char *const *notes) {
  // By location, since Operation::emitError would print the whole op as well.
  Location location = unwrap(op)->getLoc();
  InFlightDiagnostic diagnostic = severity == TF_ERROR ? emitError(location)
                                  : severity == TF_WARNING
                                      ? emitWarning(location)
                                      : emitRemark(location);
  // A Twine is copied, where a plain pointer would be kept.
  diagnostic << Twine(message);
  for (; notes && *notes; ++notes)
    diagnostic.attachNote() << Twine(*notes);
}

MlirAttribute tf_shim_indexing_maps(MlirOperation op) {
  auto structured = dyn_cast<linalg::LinalgOp>(unwrap(op));
  return wrap(structured ? Attribute(structured.getIndexingMaps())
                         : Attribute());
}

bool tf_shim_regions_are_equivalent(MlirRegion x, MlirRegion y) {
  return OperationEquivalence::isRegionEquivalentTo(
      unwrap(x), unwrap(y), OperationEquivalence::IgnoreLocations);
}

MlirOperation tf_shim_previous_op(MlirOperation op) {
  return wrap(unwrap(op)->getPrevNode());
}

void tf_shim_visit_effects(MlirOperation op,
                           void (*visit)(MlirValue, bool, void *),
                           void *user_data) {
  SmallVector<MemoryEffects::EffectInstance> effects;
  if (auto declared = dyn_cast<MemoryEffectOpInterface>(unwrap(op)))
    declared.getEffects(effects);
  else if (!unwrap(op)->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
    visit(wrap(Value()), true, user_data);
  for (const MemoryEffects::EffectInstance &effect : effects)
    if (!isa<MemoryEffects::Allocate>(effect.getEffect()))
      visit(wrap(effect.getValue()),
            !isa<MemoryEffects::Read>(effect.getEffect()), user_data);
}

void tf_shim_print_place(MlirOperation op, MlirStringCallback callback,
                         void *user_data) {
  detail::CallbackOstream stream(callback, user_data);
  Location location = unwrap(op)->getLoc();
  if (auto place = location->findInstanceOf<FileLineColLoc>())
    stream << place.getFilename().getValue() << ':' << place.getLine() << ':'
           << place.getColumn();
  else
    stream << location;
}

MlirOperation tf_shim_find_symbol(MlirOperation user, MlirAttribute symbol) {
  auto name = dyn_cast_or_null<SymbolRefAttr>(unwrap(symbol));
  return wrap(name ? SymbolTable::lookupNearestSymbolFrom(unwrap(user), name)
                   : nullptr);
}

int64_t tf_shim_type_bytes(MlirOperation op, MlirType type) {
  Type element = unwrap(type);
  if (!element.isIntOrIndexOrFloat() &&
      !isa<VectorType, ComplexType, DataLayoutTypeInterface>(element))
    return 0;
  llvm::TypeSize size = DataLayout::closest(unwrap(op)).getTypeSize(element);
  return static_cast<int64_t>(size.getKnownMinValue());
}

MlirStringRef tf_shim_resource_data(MlirAttribute resource) {
  AsmResourceBlob *blob = cast<DenseResourceElementsAttr>(unwrap(resource))
                              .getRawHandle()
                              .getBlob();
  return blob ? mlirStringRefCreate(blob->getData().data(),
                                    blob->getData().size())
              : mlirStringRefCreate(nullptr, 0);
}
