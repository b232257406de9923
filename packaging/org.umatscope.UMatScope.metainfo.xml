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
      <li>Counts and measures objects in images, stacks and videos</li>
      <li>Says which lines make an OpenCV program slow, and debugs OpenCL kernels by their pixels</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.umatscope.UMatScope.desktop</launchable>
  <provides>
    <binary>umatscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.4.0" date="2027-01-04">
      <description>
        <ul>
          <li>Each OpenCV call of your running program gets a live picture and sliders, and the values can be written into its source</li>
          <li>Advice for a slow Python program is tried on its own frames, and one import moves its slow calls to the GPU</li>
          <li>A pasted kernel runs as it is, is checked on your own image, and shows what each line costs</li>
          <li>A library for Python and C++ runs the steps that you tuned</li>
          <li>The last image and its steps come back at the next start</li>
          <li>The manual has a guide for each job, a search and pictures</li>
        </ul>
        <p>
          Alt+1 to Alt+5 now choose the workspaces. For the earlier counts of touching objects, set the tolerance of Split objects to 0.5.
          The file CHANGELOG.md lists every change that can affect your scripts and kernels, with the step to take.
        </p>
      </description>
    </release>
    <release version="0.3.0" date="2026-12-31">
      <description>
        <ul>
          <li>A calmer window shows your work as a row of steps, each with its picture and its cost</li>
          <li>Watching an OpenCV program names the lines that make it slow or wrong, and what to change</li>
          <li>Check finds a kernel's races and stray reads, and a click on a pixel shows its values beside each line</li>
          <li>A faster kernel can be swapped into the running program</li>
          <li>Videos and cameras play while every slider stays live</li>
          <li>Objects that touch are split, measured and scored against a true mask</li>
          <li>There is a build for Windows</li>
        </ul>
      </description>
    </release>
    <release version="0.2.0" date="2026-12-26"/>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
