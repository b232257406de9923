# shellcheck shell=bash disable=SC2034
# The packages that UMatScope needs, and how to get them. Other scripts source this file.

# PoCL calls ld at run time, which g++ brings along.
readonly -a build_packages=(
    g++ cmake ninja-build pkg-config ccache
    qt6-base-dev qt6-qpa-plugins qt6-wayland libgl-dev fonts-dejavu-core fonts-inter fonts-jetbrains-mono
    ocl-icd-opencl-dev opencl-clhpp-headers clinfo libfmt-dev libxxhash-dev
    libpng-dev libjpeg-dev libtiff-dev libgif-dev libwebp-dev nlohmann-json3-dev
    zlib1g-dev libdeflate-dev libheif-dev libopenjp2-7-dev libpugixml-dev libdw-dev
    libavformat-dev libswscale-dev libavdevice-dev libboost-wave-dev libboost-thread-dev
)
readonly -a bundle_packages=(patchelf xz-utils dpkg-dev make nasm libdav1d-dev)
readonly -a test_packages=(
    "${bundle_packages[@]}"
    libopencv-core-dev libopencv-imgproc-dev libopencv-imgcodecs-dev python3-opencv ffmpeg pocl-opencl-icd
    python3-skimage xvfb xauth xdotool git file desktop-file-utils appstream mandoc
    python3-pyopencl python3-venv python3-wheel
)
readonly -a windows_packages=(
    g++-mingw-w64-x86-64-posix qt6-base-dev-tools dpkg-dev make bison meson nasm nsis zip
)
readonly -a windows_test_packages=(wine wine64 pocl-opencl-icd xvfb xauth xdotool ffmpeg unzip)

# A registered driver can offer no device. Without clinfo, the registration is all there is to go by.
has_opencl_device() {
    if command -v clinfo >/dev/null; then
        [[ $(clinfo --list 2>/dev/null) == *'Device #'* ]]
    else
        compgen -G "/etc/OpenCL/vendors/*.icd" >/dev/null
    fi
}

# Prints the libraries that a file loads, but not glibc and libstdc++. There the target's own must serve, since its
# OpenCL driver is built against them.
libraries_to_ship() {
    ldd "$1" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | grep -Ev '/(ld-linux[^/]*|lib(c|m|mvec|dl|rt|pthread|resolv|stdc\+\+|gcc_s))\.so'
}

name_requirements() {
    cat >&2 <<'TEXT'
This is not Debian or Ubuntu, so nothing is installed for you. UMatScope needs:
  a C++20 compiler, CMake 3.22, pkg-config, Qt 6.4 (Widgets), the OpenCL ICD loader with its C and C++
  headers, an OpenCL driver (PoCL where there is no GPU), fmt, xxHash, libpng, libjpeg, libtiff 4.5,
  giflib, libwebp, libheif, OpenJPEG 2.5, zlib, libdeflate, pugixml, libdw, FFmpeg 5.1 (libavformat, libswscale, libavdevice),
  Boost 1.74 (Wave), nlohmann/json 3.11 and a static libstdc++.
The tests also need Qt Test, PoCL, the commands ffmpeg and ffprobe, OpenCV (core, imgproc, imgcodecs and its Python module),
scikit-image, PyOpenCL and Oclgrind.
The packaging tests need Xvfb, xdotool, git, dpkg-dev, desktop-file-utils, AppStream and mandoc. A bundle needs patchelf and xz,
and a wheel needs patchelf and Python's module wheel.
TEXT
}

# Installs those of the given packages that are missing. It uses sudo only then, and only if it is not root.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        name_requirements
        return
    fi
    local package
    local -a missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || echo "The package lists could not be refreshed." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
