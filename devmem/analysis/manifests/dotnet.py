"""MSBuild projects, and Directory.Packages.props."""

from devmem.analysis.manifests.values import child_text, load_xml, runtime
from devmem.records.project import Dependency, Manifest


def read_msbuild(path: str, text: str) -> Manifest:
    root = load_xml(text, "Project")
    properties = {node.tag: (node.text or "").strip() for node in root.iterfind("PropertyGroup/*")}
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    dependencies = [Dependency(sdk, "", "build")] if (sdk := root.get("Sdk")) else []
    for node in (*root.iter("PackageReference"), *root.iter("PackageVersion")):
        if name := node.get("Include") or node.get("Update"):
            version = node.get("Version") or child_text(node, "Version")
            if version.startswith("$("):
                version = properties.get(version[2:-1], version)
            private = node.get("PrivateAssets") or child_text(node, "PrivateAssets")
            dependencies.append(
                Dependency(name, version, "dev" if private.lower() == "all" else "")
            )
    frameworks = properties.get("TargetFramework") or properties.get("TargetFrameworks", "")
    return Manifest(
        path,
        "nuget",
        name=properties.get("PackageId") or ("" if extension == "props" else stem),
        version=properties.get("Version", ""),
        description=properties.get("Description", ""),
        runtime=runtime(
            ".NET", ", ".join(each for each in frameworks.split(";") if each and "$" not in each)
        ),
        dependencies=tuple(dependencies),
    )
