<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-refrain-project">
    <comment>Refrain project</comment>
    <icon name="refrain"/>
    <glob pattern="*.refrain"/>
    <magic priority="60">
      <match type="string" offset="0" value="RFRNPROJ"/>
    </magic>
  </mime-type>
</mime-info>
