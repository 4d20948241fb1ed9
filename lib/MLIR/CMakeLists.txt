add_library(tilefit-mlir-objects OBJECT)
target_link_libraries(tilefit-mlir-objects PUBLIC tilefit-objects)
target_include_directories(tilefit-mlir-objects SYSTEM PUBLIC ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_compile_definitions(tilefit-mlir-objects PRIVATE TILEFIT_MLIR_VERSION=${TILEFIT_MLIR_VERSION})
set_target_properties(tilefit-mlir-objects PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(tilefit-mlir-objects PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
if(NOT LLVM_ENABLE_ASSERTIONS)
  # MLIR's headers would call checks that such a build leaves out.
  target_compile_definitions(tilefit-mlir-objects PRIVATE $<$<COMPILE_LANGUAGE:CXX>:NDEBUG>)
endif()

# The parts of MLIR's C API that the passes call.
set(TILEFIT_MLIR_CAPI IR CACHE INTERNAL "")

add_subdirectory(Support)
add_subdirectory(Match)
add_subdirectory(Attributes)
if(TILEFIT_MLIR_VERSION GREATER_EQUAL 22)
  add_subdirectory(Emit)
  add_subdirectory(Kernels)
  target_sources(tilefit-mlir-objects PRIVATE Passes/Binaries.c Passes/Bufferize.c
    Passes/Codegen.c Passes/Effects.c Passes/Lower.c Passes/OpList.c Passes/Overlap.c
    Passes/Producers.c Passes/ReadGEMM.c Passes/Spills.c)
  set(TILEFIT_MLIR_CAPI ControlFlow ${TILEFIT_MLIR_CAPI} CACHE INTERNAL "")
endif()
add_subdirectory(HandWritten)
add_subdirectory(Passes)
if(TILEFIT_MLIR_VERSION GREATER_EQUAL 22)
  add_subdirectory(Compile)
endif()

# Each has the core inside, as the passes use more of it than is exported.
set(objects $<TARGET_OBJECTS:tilefit-mlir-objects> $<TARGET_OBJECTS:tilefit-objects>)

# The compiler that links this brings its own MLIR, static or shared.
add_library(tilefit-mlir STATIC ${objects})
target_include_directories(tilefit-mlir INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tilefit-mlir PRIVATE ${TILEFIT_DEPENDENCIES})
tilefit_publish(tilefit-mlir mlir)
list(TRANSFORM TILEFIT_MLIR_CAPI PREPEND MLIRCAPI OUTPUT_VARIABLE libraries)
set(TILEFIT_MLIR_LIBRARIES ${libraries} MLIRLinalgDialect MLIRTransformDialect CACHE INTERNAL "")
set(TILEFIT_MLIR_DIR ${MLIR_DIR} CACHE INTERNAL "")

add_library(TilefitPlugin MODULE Plugin.c)
set_target_properties(TilefitPlugin PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON)
tilefit_publish(TilefitPlugin plugin)
target_include_directories(TilefitPlugin SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_link_libraries(TilefitPlugin PRIVATE tilefit-mlir)
tilefit_link_mlir(TilefitPlugin ${TILEFIT_MLIR_CAPI})
target_link_options(TilefitPlugin PRIVATE LINKER:--exclude-libs,ALL)
if(NOT TILEFIT_SANITIZERS)
  target_link_options(TilefitPlugin PRIVATE LINKER:-z,defs)
endif()
