"""A hermetic rule that packs builtin libraries. It runs the bifpack.mjs beside this file."""

def _bifpack_package(ctx):
    package = ctx.actions.declare_file(ctx.label.name + ".bifbc")
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    args = ctx.actions.args()
    args.add(ctx.file._bifpack)
    args.add_all("pack", ctx.files.srcs)
    args.add_all(ctx.files.size32, before_each = "--size32")
    args.add_all(ctx.files.size64, before_each = "--size64")
    args.add("--output", package)
    args.add("--header", header)
    args.add_all(ctx.attr.options)
    ctx.actions.run(
        mnemonic = "Bifpack",
        executable = ctx.executable.node,
        arguments = [args],
        inputs = ctx.files.srcs + ctx.files.size32 + ctx.files.size64 + [ctx.file._bifpack],
        outputs = [package, header],
    )
    return [DefaultInfo(files = depset([package, header]))]

bifpack_package = rule(
    implementation = _bifpack_package,
    doc = "Packs bitcode libraries into <name>.bifbc, and writes the lookup header <name>.h.",
    attrs = {
        "srcs": attr.label_list(allow_files = [".bc", ".a"], allow_empty = False),
        "size32": attr.label(allow_single_file = True),
        "size64": attr.label(allow_single_file = True),
        "options": attr.string_list(),
        "_bifpack": attr.label(default = ":bifpack.mjs", allow_single_file = True),
        "node": attr.label(default = "@node//:bin/node", allow_single_file = True, executable = True, cfg = "exec"),
    },
)
