# shellcheck shell=bash disable=SC2034
# Builds libraries from the distribution's source packages. Usage: source packaging/sources.sh CACHE
# The libraries are installed into CACHE/prefix, and one that is there already is skipped.

mkdir -p "$1"
cache=$(cd "$1" && pwd -P)
readonly cache prefix=$cache/prefix
readonly -a apt_options=("-oDir::Etc::SourceParts=$cache/apt/parts" -oDir::Etc::SourceList=/dev/null
    "-oDir::State::Lists=$cache/apt/lists" "-oDir::Cache=$cache/apt/cache")

# The small FFmpeg of the bundle and of the Windows build. Nothing in this choice is under the GPL.
# The demuxers are those that VideoStream.cpp allows, and the filters serve the generated camera of the tests.
readonly -a ffmpeg_options=(
    --enable-shared --disable-{static,programs,doc,debug,network,autodetect,everything,swresample} --enable-{zlib,libdav1d}
    --enable-protocol=file --enable-indev=lavfi --enable-filter={testsrc,testsrc2,realtime,format,scale}
    --enable-demuxer={mov,matroska,avi,mpegts,mpegps,mpegvideo,flv,asf,ogg,yuv4mpegpipe,h264,hevc,m4v,mxf,nut,ivf,dv,obu,mjpeg,mpjpeg}
    --enable-decoder={h263,h264,hevc,vp8,vp9,libdav1d,mpeg4,mpeg1video,mpeg2video,msmpeg4v{1,2,3},wmv{1,2,3},vc1,flv,theora,cinepak,msvideo1,svq{1,3}}
    --enable-decoder={mjpeg,jpeg2000,png,ffv1,huffyuv,ffvhuff,utvideo,prores,dnxhd,dvvideo,qtrle,v210,rawvideo,wrapped_avframe}
    --enable-parser={h263,h264,hevc,vp8,vp9,av1,mpeg4video,mpegvideo,vc1,mjpeg,png,vp3} --enable-bsf={extract_extradata,av1_frame_merge}
    --enable-muxer={mp4,matroska} --enable-encoder={ffv1,mpeg4}
)

# The system's own list of sources stays as it is. A copy of it asks for source packages.
list_sources() {
    [[ -z ${sources_are_listed:-} ]] || return 0
    mkdir -p "$cache"/apt/{parts,lists/partial,cache/archives/partial}
    local list
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ ! -f $list ]] || sed -E 's/^Types:.*/Types: deb-src/; s/^deb /deb-src /' "$list" >"$cache/apt/parts/${list##*/}"
    done
    apt-get "${apt_options[@]}" update -qq
    sources_are_listed=yes
}

# Unpacks the newest version that the mirror has into the current folder, as "source".
fetch() {
    local version
    for version in $(apt-cache "${apt_options[@]}" showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -rV); do
        if apt-get "${apt_options[@]}" source -qq --only-source --download-only "$1=$version"; then
            dpkg-source --no-check -x ./*"${version#*:}".dsc source
            echo "$1 $version" >version
            return
        fi
    done
    echo "The source of $1 cannot be fetched." >&2
    return 1
}

# Takes a source package and the command that builds it. The terms of a library that is shipped go along with it.
library() {
    local -r name=$1 work=$cache/work/$1 recipe="${*:2}"
    shift
    [[ $(cat "$prefix/built/$name" 2>/dev/null) != "${recipe//$prefix/}" ]] || return 0
    list_sources
    echo "Building $name" >&2
    rm -rf "$work"
    mkdir -p "$work" "$prefix"/{built,licenses,include,lib,bin}
    # A subshell in a condition would ignore its errors.
    (cd "$work" && fetch "$name" && "$@") >"$work.log" 2>&1 &
    if ! wait $!; then
        tail -n 30 "$work.log" >&2
        echo "$name did not build. The whole log is $work.log" >&2
        exit 1
    fi
    cat <(echo "Built from the source package $(<"$work/version")") "$work/source/debian/copyright" >"$prefix/licenses/$name.txt"
    echo "${recipe//$prefix/}" >"$prefix/built/$name"
    rm -rf "$work" "$work.log"
}

with_configure() {
    cd source && ./configure "--prefix=$prefix" "$@" && make -j "$(nproc)" && make install
}
