#pragma once
+1
