<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.umatscope.UMatScope</id>
  <name>UMatScope</name>
  <summary>Threshold images on an OpenCL device, live</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      UMatScope thresholds an image on an OpenCL device as you drag a slider, and shows whether each move compiled
      a kernel or hit the program cache.
    </p>
    <ul>
      <li>Opens 8-bit, 16-bit and floating-point images exactly as they are stored</li>
      <li>Finds thresholds automatically, for the whole image or for each pixel</li>
      <li>Tunes launch settings for your device, and runs kernels that you edit</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.umatscope.UMatScope.desktop</launchable>
  <provides>
    <binary>umatscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.2.0" date="2026-12-26"/>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
