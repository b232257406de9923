; Installs for the current user alone, so that it needs no administrator. packaging/windows/pack gives the defines.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\UMatScope"
!define FILE_CLASS "UMatScope.File"
!define WINDOW "$INSTDIR\bin\umatscope-window.exe"

Name "UMatScope ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\UMatScope"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName UMatScope
VIAddVersionKey FileDescription "UMatScope's installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The UMatScope developers"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro ForEachExtension ACTION
  !insertmacro ${ACTION} png
  !insertmacro ${ACTION} jpg
  !insertmacro ${ACTION} jpeg
  !insertmacro ${ACTION} tif
  !insertmacro ${ACTION} tiff
  !insertmacro ${ACTION} bmp
  !insertmacro ${ACTION} gif
  !insertmacro ${ACTION} webp
  !insertmacro ${ACTION} heic
  !insertmacro ${ACTION} avif
  !insertmacro ${ACTION} jp2
  !insertmacro ${ACTION} pbm
  !insertmacro ${ACTION} pgm
  !insertmacro ${ACTION} ppm
  !insertmacro ${ACTION} mp4
  !insertmacro ${ACTION} mkv
  !insertmacro ${ACTION} mov
  !insertmacro ${ACTION} avi
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

; This adds to "Open with", and leaves the program that a double click starts as it is.
!macro Offer EXTENSION
  WriteRegStr HKCU "Software\Classes\.${EXTENSION}\OpenWithProgids" "${FILE_CLASS}" ""
!macroend

!macro Withdraw EXTENSION
  DeleteRegValue HKCU "Software\Classes\.${EXTENSION}\OpenWithProgids" "${FILE_CLASS}"
  DeleteRegKey /ifempty HKCU "Software\Classes\.${EXTENSION}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "Software\Classes\.${EXTENSION}"
!macroend

; The file of a program that runs cannot be opened for writing.
!macro RequireClosed FILE
  ${Do}
    ${IfNot} ${FileExists} "$INSTDIR\bin\${FILE}"
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 "$INSTDIR\bin\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "UMatScope is still running. Close it first." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

Section
  !insertmacro RequireClosed umatscope-window.exe
  !insertmacro RequireClosed umatscope.exe
  ; Only an older version's own uninstaller knows all of its files.
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
  ${AndIf} ${FileExists} "${WINDOW}"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${STAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\UMatScope.lnk" "${WINDOW}"

  WriteRegStr HKCU "Software\Classes\${FILE_CLASS}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\${FILE_CLASS}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro ForEachExtension Offer

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName UMatScope
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The UMatScope developers"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; Settings, tuning results and kernel drafts stay. Compiled programs can be made again, so they go.
Section Uninstall
  !insertmacro RequireClosed umatscope-window.exe
  !insertmacro RequireClosed umatscope.exe
  !insertmacro ForEachExtension Withdraw
  DeleteRegKey HKCU "Software\Classes\${FILE_CLASS}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  Delete "$SMPROGRAMS\UMatScope.lnk"
  RMDir /r "$LOCALAPPDATA\cache\umatscope"
  RMDir "$LOCALAPPDATA\cache"
  SetOutPath "$TEMP"
  !include "${STAGE}/../removals.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
